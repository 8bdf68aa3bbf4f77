"""What all routes share: access, uploads, errors and the middleware."""
