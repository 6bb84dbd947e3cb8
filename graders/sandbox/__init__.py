"""From cells to replies: launching, confinement and limits. It knows nothing of points."""
