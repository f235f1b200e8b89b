// Package browser drives a page on the disk in headless Chromium, with a real mouse and keyboard.
package browser

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/snosim/snosim/internal/testkit"
)

// patience only ends a step that would hang.
const patience = 2 * time.Minute

// Tab fails its test if a page asks the network for anything, or writes to the console.
type Tab struct {
	t   testing.TB
	ctx context.Context
}

// Need returns the browser's path. It skips the test if there is none, or with -short.
func Need(t testing.TB) string {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		path, err = exec.LookPath("google-chrome")
	}
	if err != nil || testing.Short() {
		t.Skip("it needs chromium on PATH, and is not short")
	}
	return path
}

// New starts a browser whose window is that of a laptop, or skips as Need does.
func New(t testing.TB) *Tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(Need(t)), chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.DisableGPU)
	ctx, stop := chromedp.NewExecAllocator(t.Context(), options...)
	t.Cleanup(stop)
	ctx, _ = chromedp.NewContext(ctx)
	tab := &Tab{t, ctx}
	tab.listen()
	tab.Resize(1280, 800)
	return tab
}

func (tab *Tab) listen() {
	var complaints sync.Map
	testkit.Check(tab.t, chromedp.Listen(tab.ctx, func(event any) {
		switch event := event.(type) {
		case *network.EventRequestWillBeSent:
			if event.Type != network.ResourceTypeDocument && !strings.HasPrefix(event.Request.URL, "data:") {
				complaints.Store("requested "+event.Request.URL, nil)
			}
		case *runtime.EventExceptionThrown:
			complaints.Store(fmt.Sprint("threw ", event.ExceptionDetails), nil)
		case *log.EventEntryAdded:
			complaints.Store("logged "+event.Entry.Text, nil)
		}
	}))
	tab.t.Cleanup(func() {
		for complaint := range complaints.Range {
			tab.t.Errorf("the page %s", complaint)
		}
	})
}

func run[T any](tab *Tab, what string, action chromedp.Action[T]) T {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		tab.t.Fatalf("%s: %v", what, err)
	}
	return value
}

// Eval returns the value of an expression, once that is settled if it is a promise.
func Eval[T any](tab *Tab, format string, args ...any) T {
	tab.t.Helper()
	expression := fmt.Sprintf(format, args...)
	return run(tab, expression, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Open loads a file afresh, at a fragment that may be empty.
func (tab *Tab) Open(path, fragment string) *Tab {
	tab.t.Helper()
	tab.load("about:blank")
	tab.load((&url.URL{Scheme: "file", Path: path}).String() + fragment)
	return tab
}

func (tab *Tab) load(address string) {
	tab.t.Helper()
	run(tab, "load "+address, chromedp.Navigate(address))
	tab.Await(`location.href == new URL(%q).href && document.readyState == "complete"`, address)
}

// Resize sets the size of the window.
func (tab *Tab) Resize(width, height int64) {
	tab.t.Helper()
	run(tab, "resize", chromedp.EmulateViewport(width, height))
}

// Prefer sets the colour scheme: light or dark.
func (tab *Tab) Prefer(scheme string) {
	tab.t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	_, err := chromedp.Call(tab.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
	testkit.Check(tab.t, err)
}

// Await waits until an expression is true. chromedp's Poll will not do: just after a page has loaded, it may still ask the one before.
func (tab *Tab) Await(format string, args ...any) {
	tab.t.Helper()
	expression := fmt.Sprintf(format, args...)
	testkit.Eventually(tab.t, expression, func() bool { return Eval[bool](tab, "Boolean(%s)", expression) })
}

// Press sends keys to whatever has the focus.
func (tab *Tab) Press(keys string) {
	tab.t.Helper()
	run(tab, "press "+keys, chromedp.KeyEvent(keys))
}

// Click scrolls to the first element of a selector whose text begins as given, and clicks on it.
func (tab *Tab) Click(selector, text string) {
	tab.t.Helper()
	at := Eval[[2]float64](tab, `{
		const target = [...document.querySelectorAll(%q)].find(e => e.innerText.startsWith(%q));
		target.scrollIntoView({block: "center"});
		const box = target.getClientRects()[0];
		[box.x + box.width / 2, box.y + box.height / 2];
	}`, selector, text)
	run(tab, "click "+selector, chromedp.MouseClickXY(at[0], at[1]))
}

// Follow goes where a link to another page leads.
func (tab *Tab) Follow(selector, text string) {
	tab.t.Helper()
	address := Eval[string](tab, `[...document.querySelectorAll(%q)].find(e => e.innerText.startsWith(%q)).href`, selector, text)
	tab.load(address)
}

// Texts returns what each visible element of a selector says, with every run of white space as one space.
func (tab *Tab) Texts(selector string) []string {
	tab.t.Helper()
	return Eval[[]string](tab, `[...document.querySelectorAll(%q)]
		.filter(e => e.checkVisibility({visibilityProperty: true}))
		.map(e => e.innerText.replace(/\s+/g, " ").trim())`, selector)
}

// Text is Texts, a line each.
func (tab *Tab) Text(selector string) string {
	tab.t.Helper()
	return strings.Join(tab.Texts(selector), "\n")
}

// InView returns what Text does, of the elements that can be seen without scrolling.
func (tab *Tab) InView(selector string) string {
	tab.t.Helper()
	return Eval[string](tab, `[...document.querySelectorAll(%q)].filter(e => {
		const box = e.getClientRects()[0];
		return box && e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
	}).map(e => e.innerText.replace(/\s+/g, " ").trim()).join("\n")`, selector)
}

// Unreadable opens all that is folded, and returns the texts that are under 12 px, or cut off at a side.
func (tab *Tab) Unreadable() []string {
	tab.t.Helper()
	return Eval[[]string](tab, `{
		document.querySelectorAll("details").forEach(d => d.open = true);
		const found = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
		while (walker.nextNode()) {
			const node = walker.currentNode, parent = node.parentElement;
			if (!node.data.trim() || !parent.checkVisibility({visibilityProperty: true})) continue;
			range.selectNodeContents(node);
			const box = range.getBoundingClientRect();
			const room = (parent.closest(".scroll") ?? document.documentElement).getBoundingClientRect();
			if (parseFloat(getComputedStyle(parent).fontSize) < 12 || box.left < room.left - 1 || box.right > room.right + 1) found.push(node.data);
		}
		found;
	}`)
}
