"""What NVIDIA's compiler made of a kernel: its instructions, its resources, and its occupancy."""
