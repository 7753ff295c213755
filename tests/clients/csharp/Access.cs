using System;
using System.Globalization;
using System.Linq;
using System.Security.Cryptography.X509Certificates;
using Wayfare;

/// <summary>Arguments: URL TIMEOUT CA PFX TOKEN, of which the last three may be empty. Prints the outcome.</summary>
static class Access
{
    static void Main(string[] given)
    {
        var credentials = new Credentials { Token = given[4] == "" ? null : given[4] };
        if (given[2] != "")
            credentials.Authorities.Add(new X509Certificate2(given[2]));
        if (given[3] != "")
            credentials.Certificate = new X509Certificate2(given[3], "word");
        var timeout = TimeSpan.FromSeconds(double.Parse(given[1], CultureInfo.InvariantCulture));
        using (var client = new Client(new[] { given[0] }, timeout, credentials))
        {
            try
            {
                var routes = Enumerable.Range(0, 200).Select(each => client.RouteAsync("well", "lighthouse")).ToList();
                Console.WriteLine($"cost {routes.Max(each => (int)each.GetAwaiter().GetResult().Cost)}");
            }
            catch (WayfareException error)
            {
                Console.WriteLine($"{error.Code}: {error.Message}");
            }
        }
        Check.Finish();
    }
}
