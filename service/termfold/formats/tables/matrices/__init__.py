"""Expression matrices, and what is known of their samples."""
