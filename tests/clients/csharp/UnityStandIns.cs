// Just enough of Unity's types, with their real signatures, to compile and run the exporter and the sample.
using System;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z)
        {
            this.x = x;
            this.y = y;
            this.z = z;
        }
    }

    public class Transform
    {
        public Vector3 position { get; set; }
    }

    public class MonoBehaviour
    {
        public Transform transform { get; } = new Transform();
    }

    public class LineRenderer
    {
        Vector3[] positions = new Vector3[0];

        public int positionCount
        {
            get { return positions.Length; }
            set { Array.Resize(ref positions, value); }
        }

        public void SetPosition(int index, Vector3 position) => positions[index] = position;

        public Vector3 GetPosition(int index) => positions[index];
    }

    public static class Time
    {
        public static float deltaTime => 0.25f;
    }

    public static class Debug
    {
        public static void Log(object message) => Console.WriteLine(message);
    }
}

namespace UnityEngine.AI
{
    public struct NavMeshTriangulation
    {
        public Vector3[] vertices;
        public int[] indices, areas;
    }

    public static class NavMesh
    {
        // Two squares side by side, of different areas. As in Unity, they share no vertices.
        public static NavMeshTriangulation CalculateTriangulation() => new NavMeshTriangulation
        {
            vertices = Array.ConvertAll(new[] { 0, 1, 2, 3, 4, 5, 6, 7 },
                                        i => new Vector3(10.5f * (i / 4 + i % 2), 0.25f, 10 * (i / 2 % 2))),
            indices = new[] { 4, 6, 7, 0, 2, 3, 4, 7, 5, 0, 3, 1 },
            areas = new[] { 3, 0, 3, 0 },
        };

        public static float GetAreaCost(int areaIndex) => 1 + areaIndex / 2f;
    }
}

namespace UnityEngine.SceneManagement
{
    public struct Scene
    {
        public string name => "yard";
    }

    public static class SceneManager
    {
        public static Scene GetActiveScene() => new Scene();
    }
}

namespace UnityEditor
{
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class MenuItem : Attribute
    {
        public MenuItem(string itemName) { }
    }

    public static class EditorUtility
    {
        public static bool DisplayDialog(string title, string message, string ok) => true;

        public static string SaveFilePanel(string title, string directory, string defaultName, string extension) =>
            $"{Environment.GetEnvironmentVariable("SAVE_IN")}/{defaultName}.{extension}";
    }
}
