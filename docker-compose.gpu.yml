# Gives the workers the NVIDIA GPUs: docker compose -f docker-compose.yml -f docker-compose.gpu.yml up
services:
  worker:
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: all
              capabilities: [gpu]
