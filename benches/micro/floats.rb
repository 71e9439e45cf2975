def pendulum_angle(angle, steps)
  speed = 0.0
  while (steps -= 1) >= 0
    speed -= (angle - angle * angle * angle / 6.0) * 0.001
    angle += speed * 0.001
  end
  angle
end

puts (1..40).sum { |start| pendulum_angle(start / 100.0, 100_000) }.round(6)
