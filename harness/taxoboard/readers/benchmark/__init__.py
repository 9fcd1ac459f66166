"""What an organiser starts from: labels, images, class lists, splits and trees."""
