"""Binary cut, and the ways to split a node in two."""
