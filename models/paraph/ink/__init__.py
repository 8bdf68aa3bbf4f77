"""What a pen leaves on paper."""
