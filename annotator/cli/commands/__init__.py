"""Every module here adds its commands to `sanh`. Import heavy code inside the command."""
