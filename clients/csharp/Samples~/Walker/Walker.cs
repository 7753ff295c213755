using System;
using UnityEngine;
using Wayfare;

/// <summary>Asks for a route from where its object stands, and draws the first walk.</summary>
public class Walker : MonoBehaviour
{
    public string url = "tcp://127.0.0.1:7400";
    public string zone = "gorge";
    public string destination = "lookout";
    public LineRenderer line;

    Client client;

    async void Start()
    {
        client = new Client(url);
        Vector3 here = transform.position;
        try
        {
            Route route = await client.RouteAsync(new Position(zone, here.x, here.y, here.z), destination);
            Draw(route.Legs.Count > 0 ? route.Legs[0] as Walk : null);
        }
        catch (WayfareException error)
        {
            Debug.Log(error.Message);
        }
        catch (ObjectDisposedException)
        {
            // The object was destroyed while it waited.
        }
    }

    void OnDestroy() => client?.Dispose();

    void Draw(Walk walk)
    {
        line.positionCount = walk?.Points.Count ?? 0;
        for (int i = 0; i < line.positionCount; i++)
            line.SetPosition(i, new Vector3((float)walk.Points[i].X, (float)walk.Points[i].Y, (float)walk.Points[i].Z));
    }
}
