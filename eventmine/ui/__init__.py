"""The parts of the Streamlit app. The pages themselves are in `pages/`, beside `app.py`."""
