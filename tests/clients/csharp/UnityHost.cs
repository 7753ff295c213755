using System;
using System.Globalization;
using System.Linq;
using System.Reflection;

// Calls the exporter and the sample as Unity would: by reflection.
static class UnityHost
{
    const BindingFlags Hidden = BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance;

    static void Main(string[] arguments)
    {
        var commas = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        commas.NumberFormat.NumberDecimalSeparator = ",";
        CultureInfo.CurrentCulture = commas;
        if (arguments[0] == "export")
            typeof(Wayfare.Editor.NavmeshExport).GetMethods(Hidden)
                .Single(method => method.IsDefined(typeof(UnityEditor.MenuItem))).Invoke(null, null);
    }
}
