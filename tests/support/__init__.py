"""What the tests share: builders, stand-ins and servers."""
