"""What `import ptnlp` offers."""
