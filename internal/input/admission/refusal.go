package admission

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

func (c *checker) webhook() string { return cmp.Or(c.Webhook, "scenario.snosim") }

// refusal words a verdict with errors as an API server passes on a webhook's.
func (c *checker) refusal(o *kube.Object, v *verdict, withhold bool) error {
	status := c.answer(o, v, withhold)
	if !c.ByCRD {
		status.Message = fmt.Sprintf("admission webhook %q denied the request: %s", c.webhook(), status.Message)
	}
	if v.passing {
		status.Details = cmp.Or(status.Details, &metav1.StatusDetails{})
		status.Details.Causes = append(status.Details.Causes, metav1.StatusCause{Type: kube.CausePassing})
	}
	return &apierrors.StatusError{ErrStatus: status}
}

func (c *checker) answer(o *kube.Object, v *verdict, withhold bool) metav1.Status {
	if c.Errors == firstError || c.Controller {
		code := int32(cmp.Or(c.Code, http.StatusBadRequest))
		return metav1.Status{Status: metav1.StatusFailure, Code: code, Message: v.faults[0].message.say(withhold)}
	}
	var all field.ErrorList
	for _, f := range v.faults {
		all = append(all, f.inField(o, withhold))
	}
	return apierrors.NewInvalid(groupKind(o.APIVersion, o.Kind), o.Name, all).ErrStatus
}

func (f fault) inField(o *kube.Object, withhold bool) *field.Error {
	path, detail := field.NewPath(f.field), f.message.say(withhold)
	switch f.problem {
	case required:
		return field.Required(path, detail)
	case forbidden:
		return field.Forbidden(path, detail)
	case internal:
		return field.InternalError(path, errors.New(detail))
	default:
		return field.Invalid(path, f.valueIn(o, withhold), detail)
	}
}

func (f fault) valueIn(o *kube.Object, withhold bool) any {
	if withhold {
		return history.Redacted
	}
	if f.value != nil {
		return f.value
	}
	keys := strings.Split(f.field, ".")
	if len(keys) == 1 { // a whole spec would bury the cause
		return field.OmitValueType{}
	}
	return kube.At(o.Tree(), keys...)
}

// clause names the field and the cause of a fault.
func (f fault) clause(withhold bool) string {
	return f.field + ": " + strings.TrimRight(f.message.say(withhold), ". ")
}

// whyOff is a clause on why an error does not refuse the write.
func (c *checker) whyOff() string {
	why := "the webhook " + c.webhook() + " is off when it is written"
	if c.IfOff != "" {
		why += " (" + c.IfOff + ")"
	}
	return why
}
