%w[Absent::lower String::lower Absent::::B String::A:B Absent:: Absent:B String::Absent::lower].each do |path|
  results = %i[const_defined? const_get const_source_location].map do |query|
    Object.send(query, path)
  rescue NameError => error
    error.message
  end
  p [path, *results]
end
