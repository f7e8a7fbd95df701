echo '{"score": 3}'
