// The native bindings make the same routes and errors as the client.
[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("Wayfare.Native")]
