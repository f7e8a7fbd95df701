echo '{"score": 5}'
