x-shop: &shop
  image: node:20
  working_dir: /shop
  volumes:
    - .:/shop
    - data:/data
  depends_on:
    - redis

x-environment: &environment
  REDIS_HOST: redis
  DATA_DIR: /data
  CARRIER_URL: ${CARRIER_URL}

services:
  web:
    <<: *shop
    command: npm start
    ports:
      - "3000:3000"
    environment:
      <<: *environment
      MAIL_URL: ${MAIL_URL}

  worker:
    <<: *shop
    command: npm run worker
    environment:
      <<: *environment
      # @worker-only PAYMENTS_URL only the worker may move money
      PAYMENTS_URL: ${PAYMENTS_URL}

  redis:
    image: redis:7-alpine

volumes:
  data:
