"""The labelling and adjudication screens. They run in the browser and talk to the API."""
