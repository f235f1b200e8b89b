package history

// Worded is a record that quotes a controller or a server, and so may quote a Secret.
type Worded interface{ Words() *string }

// Valued is a record with texts that come of an object's spec, into which a template may have put a Secret's value.
type Valued interface{ Values() []*string }

// Words returns the quoted text, to be scrubbed.
func (r *Instance) Words() *string { return &r.Message }

// Words returns the quoted text, to be scrubbed.
func (r *Install) Words() *string { return &r.Message }

// Words returns the quoted text, to be scrubbed.
func (r *Host) Words() *string { return &r.ErrorMessage }

// Words returns the quoted text, to be scrubbed.
func (r *CGU) Words() *string { return &r.Message }

// Words returns the quoted text, to be scrubbed.
func (r *Health) Words() *string { return &r.Message }

// Words returns the quoted text, to be scrubbed.
func (r *Probe) Words() *string { return &r.HubError }

// Words returns the quoted text, to be scrubbed.
func (r *Refused) Words() *string { return &r.Message }

// Words returns the quoted text, to be scrubbed.
func (r *Warning) Words() *string { return &r.Message }

// Words returns the quoted text, to be scrubbed.
func (r *Note) Words() *string { return &r.Object }

// Words returns the quoted text, to be scrubbed.
func (r *Advice) Words() *string { return &r.Message }

// Words returns the quoted text, to be scrubbed.
func (r *Certificate) Words() *string { return &r.Message }
