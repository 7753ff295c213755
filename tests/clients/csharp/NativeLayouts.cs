// Prints C that compiles only if each struct of the bindings is laid out as wayfare.h has it.
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;

static class NativeLayouts
{
    static void Claim(string fact) => Console.WriteLine($"_Static_assert({fact}, \"{fact}\");");

    public static void Print()
    {
        Console.WriteLine("#include <wayfare.h>");
        foreach (Type type in typeof(NativeLayouts).Assembly.GetTypes().Where(each => each.Name.StartsWith("wf_")))
        {
            Claim($"sizeof({type.Name}) == {Marshal.SizeOf(type)}");
            foreach (FieldInfo field in type.GetFields())
            {
                string member = $"(({type.Name} *)0)->{field.Name}";
                Claim($"offsetof({type.Name}, {field.Name}) == {Marshal.OffsetOf(type, field.Name)}");
                Claim($"sizeof {member} == {Marshal.SizeOf(field.FieldType)}");
                Claim($"_Generic({member}, double: 1, default: 0) == {(field.FieldType == typeof(double) ? 1 : 0)}");
            }
        }
    }
}
