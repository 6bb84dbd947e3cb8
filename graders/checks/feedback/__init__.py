"""Works out what to tell a student about a wrong answer."""
