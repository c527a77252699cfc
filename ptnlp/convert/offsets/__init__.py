"""Raw documents with entities at offsets: JSON and XML."""
