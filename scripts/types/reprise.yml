# The engine's globals, for selene. reprise.d.luau has their types.
base: luau
globals:
  box:
    any: true
  camera:
    any: true
  capsule:
    any: true
  cell:
    any: true
  circle:
    any: true
  data:
    any: true
  draw:
    any: true
  emit:
    any: true
  expect:
    any: true
  expect_near:
    any: true
  game:
    any: true
  host:
    any: true
  input:
    any: true
  kind:
    any: true
  kinds:
    any: true
  off:
    any: true
  on:
    any: true
  particles:
    any: true
  patch:
    any: true
  point:
    any: true
  polygon:
    any: true
  replace:
    any: true
  setting:
    any: true
  sound:
    any: true
  spawn:
    any: true
  spawner:
    any: true
  step:
    any: true
  store:
    any: true
  test:
    any: true
  tile_layer:
    any: true
  trajectory:
    any: true
  vec:
    any: true
  vector:
    any: true
  world:
    any: true
