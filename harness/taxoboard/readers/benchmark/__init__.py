"""What an organiser starts from: labels, images, class lists and splits."""
