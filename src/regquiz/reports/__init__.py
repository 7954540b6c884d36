"""How the class did: item statistics, unexpected answers and signs of copying."""
