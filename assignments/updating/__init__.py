"""Sections 1.4 and 1.5: sequential updating and prior sensitivity."""
