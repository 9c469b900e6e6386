<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="ground" tilewidth="48" tileheight="48" tilecount="15" columns="5">
 <image source="ground.png" width="240" height="144"/>
</tileset>
