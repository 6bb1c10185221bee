"""The steps of /themes: from the terms of each list to the few that explain it."""
