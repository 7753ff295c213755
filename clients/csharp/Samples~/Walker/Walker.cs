using System.Collections.Generic;
using UnityEngine;
using Wayfare;

/// <summary>Moves its object from where it stands on a navmesh to a place, and draws the way ahead.</summary>
public class Walker : MonoBehaviour
{
    public string url = "tcp://127.0.0.1:7400";
    public string zone = "gorge";
    public string destination = "lookout";
    public LineRenderer line;

    readonly List<Point> corners = new List<Point>();
    Client client; // a game with many walkers would share one
    Follower follower;
    FollowerState reported;

    void Start()
    {
        Vector3 here = transform.position;
        client = new Client(url);
        follower = new Follower(client, new Position(zone, here.x, here.y, here.z));
        follower.Go(destination);
    }

    void Update()
    {
        follower.Advance(Time.deltaTime); // it asks for the route, and never waits for it
        if (follower.Link != null)
        {
            // A game would play the ride or load the next scene here, and end the link afterwards.
            Debug.Log("taking " + follower.Link.Name);
            follower.EndLink(true);
        }
        transform.position = ToVector(follower.Position.At);
        DrawWayAhead();
        if (follower.State != reported)
            Debug.Log($"{follower.State} {follower.Error?.Message}");
        reported = follower.State;
    }

    void OnDestroy() => client?.Dispose();

    void DrawWayAhead()
    {
        if (line == null)
            return;
        follower.GetCorners(corners);
        line.positionCount = corners.Count;
        for (int i = 0; i < corners.Count; i++)
            line.SetPosition(i, ToVector(corners[i]));
    }

    static Vector3 ToVector(Point point) => new Vector3((float)point.X, (float)point.Y, (float)point.Z);
}
