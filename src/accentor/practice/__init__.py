"""What a learner is shown of their recording and its conversion."""
