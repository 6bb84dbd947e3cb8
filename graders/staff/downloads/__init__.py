"""From what a TA downloaded to the attempts of each student."""
