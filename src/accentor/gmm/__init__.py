"""Says a teacher's recordings in a learner's voice, with a joint-density Gaussian mixture."""
