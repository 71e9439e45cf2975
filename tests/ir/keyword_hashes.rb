# The Hash for `**options` is forwarded and read, and never made.
def scaled(value, **options) = value * options.fetch(:by, 1)
def relay(...) = scaled(...)

def subject(value)
  relay(value, by: 3)
end
subject(1)
subject(1)
