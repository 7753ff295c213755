// Asks a server of the demo world for the way from the inn to the lighthouse.
using System;
using Wayfare;

static class Example
{
    static int Main(string[] arguments)
    {
        try
        {
            using (var client = new Client(arguments.Length > 0 ? arguments : new[] { "tcp://127.0.0.1:7400" }))
                Print(client.Route("inn", "lighthouse"));
            return 0;
        }
        catch (Exception error) when (error is WayfareException || error is ArgumentException)
        {
            Console.Error.WriteLine(error.Message);
            return 1;
        }
    }

    static void Print(Route route)
    {
        Console.WriteLine($"inn to lighthouse: {route.Time:F1} s, price {route.Price}");
        foreach (Leg leg in route.Legs)
        {
            var link = leg as Link;
            Console.WriteLine(link == null ? $"  walk to {leg.To}" : $"  take the {link.Name} to {link.To}");
        }
    }
}
