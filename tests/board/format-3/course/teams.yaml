format: 3
teams:
- name: Night owls
  public_key: ca579ce148ad23c99808e98e49b8e724d69548e22fd88b2d6ae920e519936cc9
  picks:
  - forest
  first_name: Owls
- name: =Larks
  public_key: 33e2f189b09f23bb01e4ce296c3d1c08f43f7723112767c1cb332808a2f40d41
