"""Records as JSON documents. These keys are public: later releases only add to them."""
