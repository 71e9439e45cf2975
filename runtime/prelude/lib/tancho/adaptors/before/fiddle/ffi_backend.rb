# Without the ffi gem, Fiddle needs its own extension. The error for that says how to build it.
begin
  dispatch(self).require "ffi"
rescue LoadError
  dispatch(self).require "fiddle.so"
end
