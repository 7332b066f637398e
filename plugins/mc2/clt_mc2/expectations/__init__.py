"""What dispatch and combine must compute, and how a wrong result is put into words."""
