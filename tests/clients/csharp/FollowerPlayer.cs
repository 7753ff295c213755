using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Wayfare;

// Plays a script of orders to a follower and prints its track, as tests/clients/follower/player.c does.
sealed class FollowerPlayer
{
    readonly List<Point> corners = new List<Point>();
    Client client;
    IRouteSource server;
    Follower unit;
    RouteOptions options;

    static void Main(string[] arguments)
    {
        using (var client = new Client(arguments[0], TimeSpan.FromSeconds(60)))
        {
            if (arguments.Length == 1)
            {
                FollowerChecks.Run(client);
                return;
            }
            var player = new FollowerPlayer { client = client, server = new PromptSource(client) };
            foreach (string[] words in File.ReadLines(arguments[1]).Select(line => line.Split(' ')))
            {
                player.Obey(words[0], words[1], Number(words[2]), Number(words[3]));
                player.Print();
            }
        }
    }

    static double Number(string text) => double.Parse(text, CultureInfo.InvariantCulture);

    void Obey(string verb, string name, double a, double b)
    {
        if (verb == "start")
            unit = new Follower(server, name) { TakesLinks = a != 0 };
        else if (verb == "as")
            options = new RouteOptions { Traveller = name, Path = (PathShape)a, Partial = b != 0 };
        else if (verb == "go")
            unit.Go(name, options);
        else if (verb == "stop")
            unit.Stop();
        else if (verb == "advance")
            unit.Advance(a);
        else if (verb == "link" && unit.Link != null)
            unit.EndLink(a != 0);
        else if (verb == "push" && unit.Position.Axes != 0)
            Push(unit.Position, a, b);
        else if (verb == "block" && corners.Count > 1)
            Edit(Change.Block(name, Shape.Circle(unit.Position.Name, corners[1].X, corners[1].Y, a)));
        else if (verb == "unblock")
            Edit(Change.Unblock(name));
        else if (verb == "close" || verb == "open")
            Edit(verb == "close" ? Change.CloseLink(name) : Change.OpenLink(name));
    }

    void Push(Position from, double x, double y) =>
        unit.Place(new Position(from.Name, new Point(from.At.X + x, from.At.Y + y, from.At.Z), from.Axes));

    void Edit(Change change)
    {
        try
        {
            unit.Notice(client.Edit(new[] { change }, durable: false));
        }
        catch (WayfareException error) when (error.Code == ErrorCode.UnknownName) { } // no block was laid
    }

    void Print()
    {
        unit.GetCorners(corners);
        Point at = unit.Position.At, heading = unit.Heading;
        double[] numbers =
        {
            (int)unit.State, at.X, at.Y, at.Z, heading.X, heading.Y, heading.Z, unit.Speed, unit.DistanceLeft,
            unit.TimeLeft, unit.Spent, corners.Count,
        };
        Console.WriteLine($"{unit.Position.Name} {unit.Link?.Name ?? "-"} " +
                          string.Join(" ", numbers.Select(each => each.ToString("R", CultureInfo.InvariantCulture))));
    }
}
