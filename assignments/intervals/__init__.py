"""Section 1.3: confidence and credible intervals on the same free throws."""
