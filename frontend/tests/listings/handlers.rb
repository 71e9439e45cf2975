def guarded
  return attempt
rescue IOError
  retry
ensure
  release
end
