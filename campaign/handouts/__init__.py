"""Reports and the recap. Each is made from a view that holds only what its audience may know."""
