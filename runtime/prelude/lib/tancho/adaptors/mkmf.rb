# There is no libruby to link. `libdir` may be a borrowed Ruby's, whose libraries need not match the system's headers.
$DEFLIBPATH.delete("$(libdir)")
