"""The shapes of requests and replies, one file a noun."""
