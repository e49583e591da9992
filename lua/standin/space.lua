-- Vectors and rotations. A rotation is its three columns.

local space = {}

function space.combine(...)
  local terms, sum = { ... }, { 0, 0, 0 }
  for i = 1, #terms, 2 do
    for axis = 1, 3 do
      sum[axis] = sum[axis] + terms[i] * terms[i + 1][axis]
    end
  end
  return sum
end

function space.dot(a, b)
  return a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
end

function space.length(v)
  return math.sqrt(space.dot(v, v))
end

function space.unit(v)
  return space.combine(1 / space.length(v), v)
end

function space.cross(a, b)
  return { a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1] }
end

function space.apply(m, v)
  return space.combine(v[1], m[1], v[2], m[2], v[3], m[3])
end

function space.unapply(m, v)
  return { space.dot(m[1], v), space.dot(m[2], v), space.dot(m[3], v) }
end

function space.compose(a, b)
  return { space.apply(a, b[1]), space.apply(a, b[2]), space.apply(a, b[3]) }
end

function space.of_quaternion(x, y, z, w)
  return {
    { 1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y) },
    { 2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x) },
    { 2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y) },
  }
end

-- Rz Ry Rx.
function space.euler(x, y, z)
  local cos, sin = math.cos, math.sin
  local about_x = { { 1, 0, 0 }, { 0, cos(x), sin(x) }, { 0, -sin(x), cos(x) } }
  local about_y = { { cos(y), 0, -sin(y) }, { 0, 1, 0 }, { sin(y), 0, cos(y) } }
  local about_z = { { cos(z), sin(z), 0 }, { -sin(z), cos(z), 0 }, { 0, 0, 1 } }
  return space.compose(about_z, space.compose(about_y, about_x))
end

return space
