"""Section 1.6: likelihood and the likelihood principle."""
