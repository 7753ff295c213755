using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

// Assertions for the C# tests. One that fails ends the program with its stack.
static class Check
{
    // Ends the program well. Mono's own shutdown now and then hangs, once its thread pool has been used.
    public static void Finish() => _exit(0);

    [DllImport("libc")]
    static extern void _exit(int status);

    public static void That(bool holds, string what = "the condition")
    {
        if (!holds)
            throw new Exception("does not hold: " + what);
    }

    public static void Equal<T>(T expected, T actual) =>
        That(EqualityComparer<T>.Default.Equals(expected, actual), $"expected {expected}, got {actual}");

    public static void Near(double expected, double actual, double tolerance = 1e-9) =>
        That(Math.Abs(expected - actual) <= tolerance, $"expected about {expected}, got {actual}");

    public static T Throws<T>(Action action, string saying = "") where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            That(error.Message.Contains(saying), $"\"{error.Message}\" says \"{saying}\"");
            return error;
        }
        throw new Exception("no " + typeof(T).Name + " was thrown");
    }
}
